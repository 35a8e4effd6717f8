import { mountMaintenances } from './maintenances.js';
import { mountNodes } from './nodes.js';
import { mountPlan } from './plan.js';
import { mountQuotas } from './quotas.js';
import { mountSignIn } from './sign-in.js';
import { mountWebhooks } from './webhooks.js';
import { mountWhatIf } from './what-if.js';

await mountSignIn();

const whatIf = mountWhatIf();
const nodes = mountNodes({ onChoice: (names) => [plan, whatIf].forEach((section) => section.choose(names)) });
const plan = mountPlan({
  onClear: nodes.clearChoice,
  onStart(maintenance) {
    nodes.clearChoice();
    maintenances.reveal(maintenance);
  },
});
const refreshQuotas = mountQuotas();
const refreshWebhooks = mountWebhooks();
const maintenances = mountMaintenances({
  onPhase: () => [nodes.refresh, plan.refresh, refreshQuotas, refreshWebhooks].forEach((refresh) => refresh()),
});
