<script setup lang="ts">
import { computed } from 'vue'
import FirstLookNotice from '../components/compare/FirstLookNotice.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppButton from '../components/kit/AppButton.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import ProgressBar from '../components/kit/ProgressBar.vue'
import AffectedTable from '../components/what-if/AffectedTable.vue'
import ChangeForm from '../components/what-if/ChangeForm.vue'
import IdeaList from '../components/what-if/IdeaList.vue'
import PredictionCaveats from '../components/what-if/PredictionCaveats.vue'
import PredictionSummary from '../components/what-if/PredictionSummary.vue'
import TypeTable from '../components/what-if/TypeTable.vue'
import { useWhatIfStore } from '../stores/what-if'
import { counted, t } from '../ui/i18n'

const store = useWhatIfStore()
const choices = computed(() => store.choices.data)
const scheduled = computed(() => choices.value?.scheduled ?? true)
const prediction = computed(() => (store.prediction.cancelled ? undefined : store.prediction.data))
</script>

<template>
  <div class="page">
    <PanelCard v-if="choices?.missing" :title="t('what-if.prediction')">
      <EmptyState
        v-if="choices.missing === 'stages'"
        :title="t('what-if.missing.title')"
        :hint="t('what-if.missing.stages')"
      />
      <EmptyState v-else />
    </PanelCard>
    <template v-else>
      <FirstLookNotice v-if="prediction?.firstLook" :of="store.prediction">
        {{ counted('what-if.firstLook', prediction.instructions) }}
      </FirstLookNotice>
      <AppNotice v-if="!scheduled">{{ t('what-if.unscheduled') }}</AppNotice>
      <AppNotice v-else-if="choices && choices.locks !== 'recorded'">{{
        t(`what-if.locks.${choices.locks}`)
      }}</AppNotice>

      <PanelCard
        v-if="choices?.ideas.length"
        :title="t('what-if.ideas.title')"
        :hint="t('what-if.ideas.hint')"
      >
        <IdeaList :choices="choices" :current="store.change" @choose="store.setChange" />
      </PanelCard>

      <PanelCard class="span-4" :title="t('what-if.form.title')">
        <template v-if="prediction?.change" #actions>
          <AppButton variant="ghost" @click="store.setChange({})">{{ t('what-if.form.reset') }}</AppButton>
        </template>
        <AnswerState v-slot="{ data }" :of="store.choices">
          <ChangeForm :choices="data" :model-value="store.change" @update:model-value="store.setChange" />
        </AnswerState>
      </PanelCard>

      <PanelCard class="span-8" :title="t('what-if.prediction')">
        <template
          v-if="prediction && !prediction.firstLook && store.prediction.progress !== undefined"
          #actions
        >
          <ProgressBar :label="t('what-if.replaying')" :value="store.prediction.progress" />
          <AppButton variant="ghost" @click="store.prediction.cancel()">{{ t('common.cancel') }}</AppButton>
        </template>
        <AnswerState v-slot="{ data }" :of="store.prediction">
          <div class="stack" :aria-busy="store.prediction.loading">
            <PredictionSummary :prediction="data" :with-waits="scheduled" />
            <PredictionCaveats :prediction="data" />
          </div>
        </AnswerState>
      </PanelCard>

      <template v-if="prediction">
        <PanelCard
          :class="{ 'span-8': prediction.affected.length }"
          flush
          :title="t('what-if.byType')"
          :hint="t('performance.byTypeHint')"
        >
          <TypeTable :prediction="prediction" :with-waits="scheduled" />
        </PanelCard>
        <PanelCard v-if="prediction.affected.length" class="span-4" flush :title="t('what-if.affected')">
          <AffectedTable :rows="prediction.affected" />
        </PanelCard>
      </template>
    </template>
  </div>
</template>
