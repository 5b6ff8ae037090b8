import { Controller, Get } from '@nestjs/common';
import { WebhooksService, type WebhookStats } from 'nestjs-webhook-inbox';

export type InboxStatus = Pick<WebhookStats, 'pending' | 'done' | 'dead'>;

@Controller('status')
export class StatusController {
  constructor(private readonly webhooks: WebhooksService) {}

  @Get()
  async show(): Promise<InboxStatus> {
    const { pending, done, dead } = await this.webhooks.stats();
    return { pending, done, dead };
  }
}
