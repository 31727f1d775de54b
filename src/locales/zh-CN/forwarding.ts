export default {
  menu: '实时转发…',
  title: '转发到收集器',
  about:
    '每条指令结束后，将其作为 OpenTelemetry span 发送。来源是本标签页，或它正在跟随的实时记录。不会发送载荷。',
  url: 'OTLP/HTTP 地址',
  serviceName: '服务名称',
  headers: '请求头，每行一个（保留到本标签页关闭）',
  start: '开始转发',
  apply: '应用',
  stop: '停止',
  on: '转发中',
  troubled: '转发出现问题',
  badUrl: '请填写以 http:// 或 https:// 开头的地址。',
  badHeader: '“{line}”不是请求头。请写成 Name: value 的形式。',
  refused: '无法使用这些设置：{cause}',
  count: { sent: '已发送指令', queued: '等待中', dropped: '已丢弃', rejectedSpans: '被拒绝的 span' },
  problem: {
    retrying: '收集器暂时无法接收（{detail}），稍后会重试。请确认它正在运行，且其 CORS 设置允许本页面访问。',
    refused: '收集器拒绝了一批数据（{detail}）。请检查地址和请求头。',
    partial: '收集器只接收了一批数据中的一部分：{detail}',
  },
}
