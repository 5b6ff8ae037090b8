import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The shop's copy of a payment at Bezanbecard. */
@Entity('payments')
export class Payment {
  @PrimaryColumn()
  id!: string;

  @Column()
  status!: string;
}
