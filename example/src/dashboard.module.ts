import { Module } from '@nestjs/common';
import { basicAuth, WebhooksDashboardModule } from 'nestjs-webhook-inbox/dashboard';

@Module({ imports: [WebhooksDashboardModule.register({ guards: [basicAuth()] })] })
export class DashboardModule {}
