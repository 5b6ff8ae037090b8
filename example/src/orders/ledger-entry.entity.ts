import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import { Rials } from './rials.column.js';

/** It has no unique key on purpose: a payment that was applied twice would show as two rows. */
@Entity('ledger')
export class LedgerEntry {
  @PrimaryGeneratedColumn()
  id!: number;

  @Column()
  reference!: string;

  @Column()
  paymentId!: string;

  @Rials()
  amount!: number;
}
