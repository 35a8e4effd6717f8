package dev.careen.web;

import static java.util.Comparator.comparing;

import dev.careen.kube.model.compute.Quantity;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What every route's description has in common: the token, paging, dry runs and problems. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {
    static {
        SpringDocUtils.getConfig()
                .addRequestWrapperToIgnore(Caller.class, Paging.class)
                .replaceWithSchema(Quantity.class, new StringSchema().example("1536Mi"));
    }

    @Bean
    OpenAPI openApi() {
        var token = new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("A Kubernetes token, such as `kubectl create token NAME` prints");
        return new OpenAPI()
                .info(
                        new Info()
                                .title("Careen")
                                .version("v1")
                                .description(
                                        "Takes Kubernetes nodes out of service, without surprises. Bodies may be JSON or YAML."))
                .addServersItem(new Server().url("/"))
                .components(new Components().addSecuritySchemes("token", token))
                .addSecurityItem(new SecurityRequirement().addList("token"));
    }

    @Bean
    OpenApiCustomizer finishingTouches() {
        return document -> {
            document.getComponents()
                    .addSchemas(
                            "Problem",
                            new ObjectSchema()
                                    .addProperty("title", new StringSchema())
                                    .addProperty("status", new IntegerSchema())
                                    .addProperty("code", new StringSchema().description("Stable, for programs"))
                                    .addProperty("detail", new StringSchema().description("The cause, and what to do"))
                                    .additionalProperties(true));
            // swagger-core calls a Java Object an object, which contradicts its anyOf.
            for (Schema<?> schema : document.getComponents().getSchemas().values()) {
                Stream.ofNullable(schema.getProperties())
                        .flatMap(properties -> properties.values().stream())
                        .filter(property -> property.getAnyOf() != null)
                        .forEach(property -> property.setType(null));
            }
            if (document.getTags() != null) {
                document.getTags().sort(comparing(tag -> tag.getName()));
            }
        };
    }

    @Bean
    OperationCustomizer commonParts() {
        return (operation, route) -> {
            if (Arrays.stream(route.getMethodParameters()).anyMatch(each -> each.getParameterType() == Paging.class)) {
                addPaging(operation);
            }
            Stream.ofNullable(operation.getParameters())
                    .flatMap(List::stream)
                    .filter(parameter -> parameter.getName().equals("dryRun"))
                    .forEach(parameter -> parameter.description("Check everything, and change nothing"));
            var problem = new MediaType().schema(new Schema<>().$ref("Problem"));
            operation
                    .getResponses()
                    .addApiResponse(
                            "default",
                            new ApiResponse()
                                    .description("A problem")
                                    .content(new Content().addMediaType("application/problem+json", problem)));
            return operation;
        };
    }

    private static void addPaging(Operation operation) {
        var limit = new IntegerSchema()
                ._default(Paging.DEFAULT_LIMIT)
                .minimum(BigDecimal.ONE)
                .maximum(BigDecimal.valueOf(Paging.MOST));
        operation
                .addParametersItem(new QueryParameter().name("limit").schema(limit))
                .addParametersItem(new QueryParameter()
                        .name("continue")
                        .description("From the previous page")
                        .schema(new StringSchema()));
    }
}
