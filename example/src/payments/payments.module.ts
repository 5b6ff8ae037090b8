import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Payment } from './payment.entity.js';
import { Payments } from './payments.handler.js';

@Module({ imports: [TypeOrmModule.forFeature([Payment])], providers: [Payments] })
export class PaymentsModule {}
