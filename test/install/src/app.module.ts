import { Injectable, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { bezanbecard, OnWebhook, WebhooksModule } from 'nestjs-webhook-inbox';
import type { BezanbecardPaymentEvent, WebhookContext, WebhookEvent } from 'nestjs-webhook-inbox';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const provider = bezanbecard({ secret: 'whsec_installed' });

@Entity()
export class Shipment {
  @PrimaryGeneratedColumn() id!: number;
  @Column() paymentId!: string;
}

@Injectable()
class Orders {
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard', transactional: true })
  async fulfil(event: WebhookEvent<BezanbecardPaymentEvent>, { manager }: WebhookContext) {
    await manager.save(Shipment, { paymentId: event.payload.data.object.id });
  }
}

@Module({
  imports: [
    TypeOrmModule.forRoot({ type: 'postgres', url: process.env.DATABASE_URL, entities: [Shipment], synchronize: true }),
    WebhooksModule.forRoot({ providers: [provider] }),
  ],
  providers: [Orders],
})
export class AppModule {}
