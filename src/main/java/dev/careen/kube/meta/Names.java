package dev.careen.kube.meta;

import java.util.regex.Pattern;

/** The forms that Kubernetes allows for names and labels. */
public final class Names {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?");
    private static final Pattern SUBDOMAIN = Pattern.compile(DNS_LABEL + "(\\." + DNS_LABEL + ")*");
    private static final Pattern QUALIFIED = Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");

    private Names() {}

    public static boolean isLabel(String name) {
        return name.length() <= 63 && DNS_LABEL.matcher(name).matches();
    }

    public static boolean isSubdomain(String name) {
        return name.length() <= 253 && SUBDOMAIN.matcher(name).matches();
    }

    public static boolean isLabelKey(String key) {
        int slash = key.indexOf('/');
        return (slash < 0 || isSubdomain(key.substring(0, slash)))
                && QUALIFIED.matcher(key.substring(slash + 1)).matches();
    }

    public static boolean isLabelValue(String value) {
        return value.isEmpty() || QUALIFIED.matcher(value).matches();
    }
}
