import { IsInt, Matches, Max, Min } from 'class-validator';

export class NewOrder {
  @Matches(/^[\w-]{1,64}$/)
  reference!: string;

  @IsInt()
  @Min(1)
  @Max(Number.MAX_SAFE_INTEGER)
  amount!: number;
}
