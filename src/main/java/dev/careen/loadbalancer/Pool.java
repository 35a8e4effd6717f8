package dev.careen.loadbalancer;

import dev.careen.host.Ips;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressSeqRange;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The addresses that Services may get. */
record Pool(List<IPAddressSeqRange> ranges) {
    static Pool of(List<String> entries) {
        return new Pool(entries.stream().flatMap(entry -> range(entry).stream()).toList());
    }

    /** Empty if it is malformed, or holds the zero address, which would listen on every address of the host. */
    static Optional<IPAddressSeqRange> range(String entry) {
        String[] ends = entry.split("-", 2);
        Optional<IPAddress> last = Ips.address(ends[ends.length - 1].strip());
        return Ips.block(entry.strip())
                .map(IPAddress::toSequentialRange)
                .or(() -> Ips.address(ends[0].strip())
                        .flatMap(
                                first -> last.filter(end -> end.isIPv4() == first.isIPv4() && first.compareTo(end) <= 0)
                                        .map(first::spanWithRange)))
                .filter(range -> !range.includesZero());
    }

    boolean contains(IPAddress address) {
        return ranges.stream()
                .anyMatch(range -> range.getLower().isIPv4() == address.isIPv4() && range.contains(address));
    }

    Optional<IPAddress> firstFree(String family, Set<IPAddress> taken) {
        for (IPAddressSeqRange range : ranges) {
            if (Ips.family(range.getLower()).equals(family)) {
                for (IPAddress address : range.getIterable()) {
                    if (!taken.contains(address)) {
                        return Optional.of(address);
                    }
                }
            }
        }
        return Optional.empty();
    }
}
