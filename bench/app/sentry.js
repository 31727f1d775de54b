import * as Sentry from '@sentry/browser'

Sentry.init({
  dsn: `http://key@${location.host}/api/sentry/1`,
  integrations: [Sentry.browserTracingIntegration({ instrumentPageLoad: false })],
  tracesSampleRate: 1,
})

export const around = (name, call) => Sentry.startSpan({ name }, call)
export const flush = () => Sentry.flush()
