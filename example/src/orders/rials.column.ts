import { Column } from 'typeorm';

/** Amounts in rials outgrow 32 bits, and PostgreSQL's driver gives a bigint as a string. */
export const Rials = (): PropertyDecorator =>
  Column('bigint', { transformer: { to: (amount: number) => amount, from: Number } });
