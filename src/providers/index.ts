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

export { adyen } from './presets/adyen.js';
export { clerk } from './presets/clerk.js';
export { discord } from './presets/discord.js';
export { github } from './presets/github.js';
export { gitlab } from './presets/gitlab.js';
export { gocardless } from './presets/gocardless.js';
export { hubspot } from './presets/hubspot.js';
export { lemonSqueezy } from './presets/lemon-squeezy.js';
export { linear } from './presets/linear.js';
export { meta, type MetaOptions } from './presets/meta.js';
export { mollie } from './presets/mollie.js';
export { openai } from './presets/openai.js';
export { paddle } from './presets/paddle.js';
export { paypal, type PaypalOptions } from './presets/paypal.js';
export { paystack } from './presets/paystack.js';
export { polar } from './presets/polar.js';
export { razorpay } from './presets/razorpay.js';
export { replicate } from './presets/replicate.js';
export { resend } from './presets/resend.js';
export { sendgrid } from './presets/sendgrid.js';
export { sentry } from './presets/sentry.js';
export { shopify } from './presets/shopify.js';
export { slack } from './presets/slack.js';
export { sns, type SnsOptions } from './presets/sns.js';
export { square } from './presets/square.js';
export { standardWebhooks } from './presets/standard-webhooks.js';
export { stripe } from './presets/stripe.js';
export { svix } from './presets/svix.js';
export { telegram } from './presets/telegram.js';
export { twilio } from './presets/twilio.js';
export { twitch } from './presets/twitch.js';
export { typeform } from './presets/typeform.js';
export { woocommerce } from './presets/woocommerce.js';
export { zoom } from './presets/zoom.js';
