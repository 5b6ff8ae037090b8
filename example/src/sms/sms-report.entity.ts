import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('sms_reports')
export class SmsReport {
  @PrimaryColumn()
  messageId!: string;

  @Column()
  status!: string;
}
