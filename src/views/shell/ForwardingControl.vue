<script setup lang="ts">
import { defineAsyncComponent } from 'vue'
import { useI18n } from 'vue-i18n'
import AppButton from '../../components/kit/AppButton.vue'
import { useForwardingStore } from '../../stores/forwarding'

const ForwardingDialog = defineAsyncComponent(() => import('./ForwardingDialog.vue'))
const { t } = useI18n()
const forwarding = useForwardingStore()
</script>

<template>
  <!-- While data leaves the browser, the header says so. -->
  <AppButton
    v-if="forwarding.status"
    variant="ghost"
    :icon="forwarding.status.problem ? 'warning' : 'arrow-right'"
    :label="t(forwarding.status.problem ? 'forwarding.troubled' : 'forwarding.on')"
    :style="forwarding.status.problem && { color: 'var(--warning)' }"
    @click="forwarding.dialogOpen = true"
  >
    <span class="name">{{ t('forwarding.on') }}</span>
  </AppButton>
  <ForwardingDialog v-if="forwarding.dialogOpen" />
</template>

<style scoped>
@media (max-width: 1000px) {
  .name {
    display: none;
  }
}
</style>
