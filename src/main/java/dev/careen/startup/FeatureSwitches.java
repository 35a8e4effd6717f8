package dev.careen.startup;

import dev.careen.util.WhenEnabled;
import java.util.Arrays;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Takes out each {@link WhenEnabled} component that the settings turn off, before any component is made. */
@Component
final class FeatureSwitches implements BeanFactoryPostProcessor {
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        // The generated wiring must have every feature, since the settings are not known yet.
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        Environment settings = beans.getBean(Environment.class);
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getType(name, false);
            WhenEnabled condition = type == null ? null : type.getAnnotation(WhenEnabled.class);
            if (condition != null && !holds(condition, settings)) {
                ((BeanDefinitionRegistry) beans).removeBeanDefinition(name);
            }
        }
    }

    private static boolean holds(WhenEnabled condition, Environment settings) {
        String unset = Boolean.toString(condition.byDefault());
        return Arrays.stream(condition.value())
                .allMatch(setting -> Boolean.parseBoolean(settings.getProperty(setting, unset)));
    }
}
