<script setup lang="ts">
import { refAutoReset, useClipboard } from '@vueuse/core'
import { useRoute, useRouter } from 'vue-router'
import InstructionTraceViewer from '../components/instruction/InstructionTraceViewer.vue'
import { toMarkdown } from '../phrasing/markdown'
import AnswerState from '../components/kit/AnswerState.vue'
import AppButton from '../components/kit/AppButton.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelLink from '../components/kit/PanelLink.vue'
import type { InstructionDetail } from '../analysis/instruction/instruction-detail'
import { useInstruction } from '../stores/instruction'
import { download } from '../ui/download'
import { messageOf } from '../model/errors'
import { t } from '../ui/i18n'
import { paneCoversPanel } from '../ui/layout'
import { timelineLocation } from '../ui/locations'

const { id } = defineProps<{ id: string }>()
const route = useRoute()
const router = useRouter()
const { detail, event, eventFields, excerpt } = useInstruction(() => id)
const clipboard = useClipboard({ legacy: true })
const outcome = refAutoReset<{ tone: 'info' | 'danger'; text: string } | undefined>(undefined, 8000)

async function share(shown: InstructionDetail): Promise<void> {
  try {
    await clipboard.copy(toMarkdown(shown))
    const file = `frontcpu-${id.replace(/[^\w.-]+/g, '_').slice(0, 80)}.json`
    download(await excerpt(), file)
    outcome.value = { tone: 'info', text: t('instruction.share.done', { file }) }
  } catch (error) {
    outcome.value = { tone: 'danger', text: t('instruction.share.failed', { cause: messageOf(error) }) }
  }
}

const showOnTimeline = (): unknown => router.push(timelineLocation(route.query, id))
</script>

<template>
  <AnswerState v-slot="{ data }" :of="detail">
    <InstructionTraceViewer
      v-if="data"
      :key="data.diagnosis.instruction.id"
      v-model:event="event"
      :detail="data"
      :event-fields="eventFields.data"
    >
      <template #actions>
        <AppButton v-if="route.name !== 'timeline' || paneCoversPanel" @click="showOnTimeline">{{
          t('instruction.onTimeline')
        }}</AppButton>
        <AppButton icon="upload" :title="t('instruction.share.hint')" @click="share(data)">{{
          t('instruction.share.label')
        }}</AppButton>
      </template>
      <template #notice>
        <AppNotice v-if="outcome" :tone="outcome.tone">{{ outcome.text }}</AppNotice>
      </template>
    </InstructionTraceViewer>
    <EmptyState v-else :title="t('instruction.missing')" :hint="t('instruction.missingHint', { id })">
      <PanelLink panel="recordings">{{ t('common.nav.recordings') }}</PanelLink>
    </EmptyState>
  </AnswerState>
</template>
