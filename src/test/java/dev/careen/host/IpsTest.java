package dev.careen.host;

import static org.assertj.core.api.Assertions.assertThat;

import inet.ipaddr.IPAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpsTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/8, 10.0.0.0/8",
        "10.1.2.3/16, 10.1.0.0/16",
        "010.0.0.1/32, 10.0.0.1/32",
        "0.0.0.0/0, 0.0.0.0/0",
        "FD00:0:0:0::1/64, fd00::/64"
    })
    void readsABlock(String text, String canonical) {
        assertThat(Ips.block(text).map(IPAddress::toCanonicalString)).hasValue(canonical);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost",
                "10.1",
                "10.0.0.256",
                "10.0.0.*",
                "10.0.0.1-9",
                "0x0a.0.0.1",
                "fe80::1%eth0",
                ":::",
                "10.0.0.1\n",
                "10.0.0.1 x"
            })
    void refusesWhatIsNoAddress(String text) {
        assertThat(Ips.address(text)).isEmpty();
        assertThat(Ips.block(text + "/8")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.0", "10.0.0.0/33", "::/129", "10.0.0.0/255.0.0.0", "10.0.0.0/"})
    void refusesWhatIsNoBlock(String text) {
        assertThat(Ips.block(text)).isEmpty();
    }
}
