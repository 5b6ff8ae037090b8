import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { type IrnotiMessageEvent, OnWebhook, type WebhookEvent } from 'nestjs-webhook-inbox';
import type { Repository } from 'typeorm';
import { SmsReport } from './sms-report.entity.js';

@Injectable()
export class Sms {
  constructor(@InjectRepository(SmsReport) private readonly reports: Repository<SmsReport>) {}

  /** Not transactional, so it can run again after a crash: an upsert makes that harmless. */
  @OnWebhook('message.delivered', { provider: 'irnoti' })
  async record(event: WebhookEvent<IrnotiMessageEvent>): Promise<void> {
    const { messageId, status } = event.payload.data;
    await this.reports.upsert({ messageId, status }, ['messageId']);
  }
}
