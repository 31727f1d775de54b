export default {
  menu: 'Forward live…',
  title: 'Forward to a collector',
  about:
    'Sends each instruction as OpenTelemetry spans when it ends, from every tab that records while this one stays open. Payloads, bodies and written values are not sent.',
  url: 'OTLP/HTTP address',
  serviceName: 'Service name',
  headers: 'Headers, one to a line (kept until this tab closes)',
  start: 'Start forwarding',
  apply: 'Apply',
  stop: 'Stop',
  on: 'Forwarding',
  troubled: 'Forwarding has a problem',
  details: 'Details',
  ofWriter: "The app's own forwarding has a problem.",
  writerForwards: "The app's tab forwards by itself, to",
  droppedSome: 'Instructions that were not forwarded: {count}.',
  resentSome:
    'Instructions that were forwarded again after no answer, so the collector may have them twice: {count}.',
  atStop: {
    dropped: 'Instructions that were still waiting, and were dropped: {count}.',
    unanswered: 'Instructions that were sent and had no answer yet, so they may have arrived: {count}.',
  },
  badUrl: 'Give an address that starts with http:// or https://.',
  badHeader: '“{line}” is not a header. Write it as Name: value.',
  refused: 'These settings cannot be used: {cause}',
  count: {
    sent: 'Instructions sent',
    queued: 'Waiting',
    dropped: 'Dropped',
    rejectedSpans: 'Spans rejected',
    resent: 'Perhaps doubled',
  },
  problem: {
    retrying:
      'The collector cannot take spans now ({detail}), and will be tried again. Check that it is running, and that its CORS settings allow this page. If it did get them, a retry doubles spans.',
    unanswered:
      'The collector gave no answer within {detail}. It may have the spans all the same, so the retry may double them.',
    'not-a-collector':
      'The address answered with a web page ({detail}), so it is probably no collector. That batch counts as dropped.',
    refused: 'The collector refused a batch ({detail}). Check the address and the headers.',
    partial: 'The collector took only part of a batch: {detail}',
  },
}
