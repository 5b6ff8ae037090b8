/** The kinds of object that Stripe sends events about, and serves by their id alone under the plural of their name. */
const REGULAR = `
  account application_fee billing.credit_balance_transaction billing.credit_grant billing.meter
  billing_portal.configuration charge checkout.session climate.order climate.product coupon credit_note customer
  dispute file financial_connections.account identity.verification_session invoice invoice_payment invoiceitem
  issuing.authorization issuing.card issuing.cardholder issuing.dispute issuing.personalization_design issuing.token
  issuing.transaction mandate payment_intent payment_link payment_method payout plan price product promotion_code
  quote radar.early_fraud_warning refund reporting.report_run reporting.report_type review setup_intent source
  subscription subscription_schedule tax_id tax_rate terminal.reader test_helpers.test_clock topup transfer
  treasury.credit_reversal treasury.debit_reversal treasury.financial_account treasury.inbound_transfer
  treasury.outbound_payment treasury.outbound_transfer treasury.received_credit treasury.received_debit`;

/** From an object's `object` field to the path of its collection. */
export const STRIPE_COLLECTIONS: ReadonlyMap<string, string> = new Map([
  ...REGULAR.trim()
    .split(/\s+/)
    .map((kind) => [kind, `/v1/${kind.replace('.', '/')}s`] as const),
  ['scheduled_query_run', '/v1/sigma/scheduled_query_runs'],
]);
