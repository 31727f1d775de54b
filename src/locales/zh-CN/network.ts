export default {
  outcome: {
    completed: '已完成',
    failed: '失败',
    cancelled: '已取消',
    open: '进行中',
    leak: '泄漏',
    incomplete: '不完整',
  },
  explain: {
    leak: '这次尝试始终没有结束：既未完成，也未失败或取消。',
    incomplete: '没有记录到这次尝试的结束，但有事件被丢弃，它可能已经结束。',
  },
  place: { HEADERS: '等待响应头', BACKOFF: '重试间隔' },
  source: { measured: '实测', simulated: '模拟', imported: '导入' },
  attempt: '第 {number} 次尝试',
  reusedConnection: '复用连接',
  newConnection: '新建连接',
  generation: '第 {generation} 代',
  failedIn: '在{phase}阶段失败',
  cancelledIn: '在{phase}阶段取消',
  nowIn: '正处于{phase}，已持续 {time}。',
  omittedSpans: '只绘制并合计最长的区间，另有 {count} 个未列出。',
  noPhases: '此请求没有记录网络阶段。',
  hidden:
    '浏览器隐藏了 {origin} 的早期阶段，它们被计入首字节。要显示这些阶段，请让该服务器返回 Timing-Allow-Origin 响应头，并在其中列出本页面的源。',
  sendUnseen: '浏览器不报告发送何时结束，因此发送耗时未知，并计入首字节。',
}
