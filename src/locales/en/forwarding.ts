export default {
  menu: 'Forward live…',
  title: 'Forward to a collector',
  about:
    'Sends each instruction as OpenTelemetry spans when it ends, from this tab or the live recording that it follows. Payloads are not sent.',
  url: 'OTLP/HTTP address',
  serviceName: 'Service name',
  headers: 'Headers, one to a line (kept until this tab closes)',
  start: 'Start forwarding',
  apply: 'Apply',
  stop: 'Stop',
  on: 'Forwarding',
  troubled: 'Forwarding has a problem',
  badUrl: 'Give an address that starts with http:// or https://.',
  badHeader: '“{line}” is not a header. Write it as Name: value.',
  refused: 'These settings cannot be used: {cause}',
  count: {
    sent: 'Instructions sent',
    queued: 'Waiting',
    dropped: 'Dropped',
    rejectedSpans: 'Spans rejected',
  },
  problem: {
    retrying:
      'The collector cannot take spans now ({detail}), and will be tried again. Check that it is running, and that its CORS settings allow this page.',
    refused: 'The collector refused a batch ({detail}). Check the address and the headers.',
    partial: 'The collector took only part of a batch: {detail}',
  },
}
