package dev.careen.host;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** IP addresses and CIDR blocks, read strictly: no host name, wildcard, mask or zone. */
public final class Ips {
    private static final String ADDRESS = "\\d{1,3}(\\.\\d{1,3}){3}|[\\da-fA-F]*:[\\da-fA-F:.]+";
    private static final Pattern SINGLE = Pattern.compile(ADDRESS);
    private static final Pattern BLOCK = Pattern.compile("(" + ADDRESS + ")/(\\d{1,3})");
    /** Kubernetes reads 010.0.0.1 as 10.0.0.1, where the C library reads octal. */
    private static final IPAddressStringParameters DECIMAL =
            new IPAddressStringParameters.Builder().allow_inet_aton(false).toParams();

    private Ips() {}

    public static Optional<IPAddress> address(String text) {
        return SINGLE.matcher(text).matches()
                ? Optional.ofNullable(new IPAddressString(text, DECIMAL).getAddress())
                : Optional.empty();
    }

    /** The whole block, also where the text has host bits set. */
    public static Optional<IPAddress> block(String text) {
        Matcher parts = BLOCK.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int prefix = Integer.parseInt(parts.group(3));
        return address(parts.group(1))
                .filter(address -> prefix <= address.getBitCount())
                .map(address -> address.toPrefixBlock(prefix));
    }

    /** The first of these that is one host's address, in the same family as the sample. */
    public static Optional<IPAddress> firstLike(IPAddress sample, List<String> addresses) {
        return addresses.stream()
                .flatMap(text -> address(text).stream())
                .filter(address -> address.isIPv4() == sample.isIPv4() && !address.isZero() && !address.isMulticast())
                .findFirst();
    }

    /** As Kubernetes names it: IPv4 or IPv6. */
    public static String family(IPAddress address) {
        return address.isIPv4() ? "IPv4" : "IPv6";
    }
}
