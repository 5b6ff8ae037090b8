import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { SmsReport } from './sms-report.entity.js';
import { Sms } from './sms.handler.js';

@Module({ imports: [TypeOrmModule.forFeature([SmsReport])], providers: [Sms] })
export class SmsModule {}
