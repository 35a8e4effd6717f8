server:
  address: 127.0.0.1
  port: 8080

spring:
  application.name: careen
  main:
    banner-mode: off
    log-startup-info: false
  aop.auto: false
  autoconfigure.exclude: org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
  lifecycle.timeout-per-shutdown-phase: 10s
  mvc:
    formcontent.filter.enabled: false
    servlet.load-on-startup: 1
  servlet.multipart.enabled: false

management:
  endpoints.web:
    exposure.include: health, prometheus
    discovery.enabled: false
  endpoint.health:
    show-components: always
    show-details: never
    probes.enabled: true
    group:
      readiness.include: readinessState, configPoller, clusterView
      liveness.include: livenessState, pollerHeartbeat
  health:
    diskspace.enabled: false
    ssl.enabled: false

springdoc:
  api-docs:
    enabled: true
    version: openapi_3_0
  default-produces-media-type: application/json
  override-with-generic-response: false
  writer-with-order-by-keys: true
  swagger-ui:
    enabled: true
    disable-swagger-default-url: true
    try-it-out-enabled: true
    validator-url: none

logging.level:
  root: warn
  dev.careen: info
  careen.audit: info
  # These repeat, with stack traces, what Careen says in one line.
  io.kubernetes.client: "off"
  org.springframework.boot.SpringApplication: "off"
  org.springframework.boot.diagnostics: "off"
  org.springframework.boot.tomcat: "off"
  org.springframework.boot.web.server: error
  org.springdoc: error
