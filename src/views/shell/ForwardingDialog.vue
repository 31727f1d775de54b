<script setup lang="ts">
import { reactive, ref } from 'vue'
import AppButton from '../../components/kit/AppButton.vue'
import AppDialog from '../../components/kit/AppDialog.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import { failureText } from '../../stores/failure-text'
import { headerLines, useForwardingStore } from '../../stores/forwarding'
import { messageOf } from '../../model/errors'
import { counted, t } from '../../ui/i18n'
import ForwardingCounts from './ForwardingCounts.vue'

const forwarding = useForwardingStore()
const form = reactive({ ...forwarding.saved })
const mistake = ref('')

function start(): void {
  const line = headerLines(form.headers).find((header) => typeof header === 'string')
  mistake.value = line === undefined ? '' : t('forwarding.badHeader', { line })
  if (!/^\s*(?:https?:\/)?\//i.test(form.url)) mistake.value = t('forwarding.badUrl')
  try {
    if (!mistake.value) forwarding.start(form)
  } catch (error) {
    mistake.value = t('forwarding.refused', { cause: failureText(messageOf(error)) })
  }
}
</script>

<template>
  <AppDialog v-model:open="forwarding.dialogOpen" :title="t('forwarding.title')" @submit="start">
    <p class="muted">{{ t('forwarding.about') }}</p>
    <label class="field">
      <span>{{ t('forwarding.url') }}</span>
      <input
        v-model="form.url"
        class="input mono"
        inputmode="url"
        spellcheck="false"
        placeholder="http://localhost:4318/v1/traces"
      />
    </label>
    <label class="field">
      <span>{{ t('forwarding.serviceName') }}</span>
      <input v-model="form.serviceName" class="input mono" spellcheck="false" placeholder="frontcpu" />
    </label>
    <label class="field">
      <span>{{ t('forwarding.headers') }}</span>
      <textarea
        v-model="form.headers"
        class="input mono headers"
        rows="2"
        spellcheck="false"
        placeholder="Authorization: Bearer …"
      />
    </label>
    <AppNotice v-if="mistake" tone="danger">{{ mistake }}</AppNotice>
    <ForwardingCounts v-if="forwarding.status" :status="forwarding.status" />
    <template v-for="(count, fate) in forwarding.atStop" v-else :key="fate">
      <AppNotice v-if="count > 0" tone="warning">{{ counted(`forwarding.atStop.${fate}`, count) }}</AppNotice>
    </template>
    <section v-if="forwarding.writerStatus" class="stack ruled">
      <p>
        {{ t('forwarding.writerForwards') }} <span class="mono">{{ forwarding.writerStatus.url }}</span>
      </p>
      <ForwardingCounts :status="forwarding.writerStatus" />
    </section>
    <template #actions>
      <AppButton v-if="forwarding.status" @click="forwarding.stop">{{ t('forwarding.stop') }}</AppButton>
      <AppButton type="submit" variant="primary">
        {{ t(forwarding.status ? 'forwarding.apply' : 'forwarding.start') }}
      </AppButton>
    </template>
  </AppDialog>
</template>

<style scoped>
.headers {
  height: auto;
  padding-block: var(--space-1);
  resize: vertical;
}
</style>
