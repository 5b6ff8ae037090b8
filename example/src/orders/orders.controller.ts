import {
  Body,
  ConflictException,
  Controller,
  Get,
  NotFoundException,
  Param,
  Post,
  ValidationPipe,
} from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import type { Repository } from 'typeorm';
import { LedgerEntry } from './ledger-entry.entity.js';
import { NewOrder } from './new-order.dto.js';
import { Order } from './order.entity.js';

export interface OrderView extends Order {
  ledger: LedgerEntry[];
}

@Controller('orders')
export class OrdersController {
  constructor(
    @InjectRepository(Order) private readonly orders: Repository<Order>,
    @InjectRepository(LedgerEntry) private readonly ledger: Repository<LedgerEntry>,
  ) {}

  @Post()
  async place(@Body(new ValidationPipe()) { reference, amount }: NewOrder): Promise<OrderView> {
    if (await this.orders.existsBy({ reference })) throw new ConflictException(`The order ${reference} exists.`);
    await this.orders.insert({ reference, amount });
    return this.show(reference);
  }

  @Get(':reference')
  async show(@Param('reference') reference: string): Promise<OrderView> {
    const order = await this.orders.findOneBy({ reference });
    if (!order) throw new NotFoundException();
    return { ...order, ledger: await this.ledger.findBy({ reference }) };
  }
}
