import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Rials } from './rials.column.js';

@Entity('orders')
export class Order {
  @PrimaryColumn()
  reference!: string;

  @Rials()
  amount!: number;

  @Column('varchar', { default: 'open' })
  status!: 'open' | 'paid';
}
