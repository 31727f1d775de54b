export default {
  diff: {
    label: '用户看到的内容',
    field: '字段',
    value: '值',
    before: '更新前',
    shown: '显示的值',
    shownFor: '显示了 {time}',
    afterRollback: '回滚后',
    afterCommit: '提交后',
    absent: '不存在',
    unchanged: '这次更新没有改变界面上的内容。',
    more: '另有 {count} 个字段。',
    notRecorded: '没有记录显示的值。为指令提供 optimistic.read 即可记录。',
  },
}
