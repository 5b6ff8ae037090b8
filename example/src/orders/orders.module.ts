import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { LedgerEntry } from './ledger-entry.entity.js';
import { Ledger } from './ledger.handler.js';
import { Order } from './order.entity.js';
import { OrdersController } from './orders.controller.js';

@Module({
  imports: [TypeOrmModule.forFeature([Order, LedgerEntry])],
  controllers: [OrdersController],
  providers: [Ledger],
})
export class OrdersModule {}
