export { defineProvider, type Preset } from './define-provider.js';
export { type HeaderFormat, type HmacDescription, hmacProvider } from './hmac-provider.js';
export { signDelivery, type SignedDelivery, type SignOptions } from './sign-delivery.js';
export { timestampedHeader } from './timestamped-header.js';
export { refuse, safeEqual } from './verdict.js';

export {
  bezanbecard,
  type BezanbecardEvent,
  type BezanbecardPayment,
  type BezanbecardPaymentEvent,
  type BezanbecardPaymentType,
} from './presets/bezanbecard.js';
export { irnoti, type IrnotiEvent, type IrnotiMessage, type IrnotiMessageEvent } from './presets/irnoti.js';
export { stripe } from './presets/stripe.js';
