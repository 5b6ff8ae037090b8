import { BullModule } from '@nestjs/bull';
import { Module } from '@nestjs/common';
import { ConfigService } from '@nestjs/config';
import { WebhooksBullModule } from 'nestjs-webhook-inbox/bull';

/** Hands events to the workers through Redis. Without it they find their work in the database. */
@Module({
  imports: [
    BullModule.forRootAsync({
      inject: [ConfigService],
      useFactory: (config: ConfigService) => ({ url: config.getOrThrow<string>('REDIS_URL') }),
    }),
    WebhooksBullModule.register(),
  ],
})
export class QueueModule {}
