// Tells from a chip's registers and fields which of the models it is made of.
#include <fmt/format.h>

#include <algorithm>

#include "peripherals/device/device_tables.hpp"
#include "sim/session/pack/chip_import.hpp"

namespace boardless::pack {
namespace {

using Settings = std::map<std::string, std::string>;

constexpr int kMostUnits = 16;

Settings settings_in(std::string_view text) {
    Settings settings;
    for (const std::string& setting : split_list(text, ' ')) {
        settings[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
    }
    return settings;
}

class UnitFinder {
public:
    explicit UnitFinder(Device& device) : device_(device) {}

    /// Each of `needs` is "REGISTER", "REGISTER.FIELD" or ".FLAG", with `#` for the number and `|` between spellings.
    bool has(std::string_view needs, int number = 0) const {
        return std::ranges::all_of(split_list(needs, ' '), [&](std::string need) {
            for (std::size_t at = 0; (at = need.find('#')) != std::string::npos;) {
                need.replace(at, 1, std::to_string(number));
            }
            const std::size_t dot = need.find('.');
            if (dot == 0) {
                return device_.find_vector(need.substr(1)) != nullptr;
            }
            const RegisterInfo* info = device_.find_register(need.substr(0, dot));
            return info != nullptr && (dot == std::string::npos || info->find_field(need.substr(dot + 1)) != nullptr);
        });
    }
    bool add(const char* kind, int number, std::string_view needs, std::string_view settings = "") {
        const bool is_there = has(needs, number);
        if (is_there) {
            device_.units.push_back({kind, number, settings_in(settings)});
        }
        return is_there;
    }
    void add_all(const char* kind, std::string_view needs, std::string_view settings = "", int first = 1) {
        for (int number = first; number <= kMostUnits; ++number) {
            add(kind, number, needs, settings);
        }
    }

private:
    Device& device_;
};

void add_clocks(UnitFinder& units, const Device& device) {
    const bool has_modern_words = device.find_setting("FNOSC") != nullptr &&
                                  device.find_setting("POSCMD|POSCMOD") != nullptr &&
                                  device.find_setting("FCKSM") != nullptr;
    std::string oscillator = "variant=frc-only";
    if (has_modern_words && units.has("CLKDIV.PLLPRE CLKDIV.PLLPOST PLLFBD OSCTUN")) {
        oscillator =
            is_newer_family(device) ? "variant=divided-pll least_vco_mhz=120 most_vco_mhz=340" : "variant=divided-pll";
    } else if (has_modern_words && units.has("CLKDIV.RCDIV")) {
        oscillator = "variant=multiplied-pll frc_khz=8000";
    } else if (has_modern_words && units.has("CLKDIV.FRCDIV") && !units.has("PLLFBD")) {
        oscillator = "variant=multiplied-pll frc_khz=7370";
    } else if (units.has("OSCCON.POST") && device.find_setting("FOSFPR|FPR") != nullptr &&
               device.find_setting("FCKSMEN") != nullptr) {
        oscillator = "variant=fixed-pll";
    }
    units.add("oscillator", 0, "", oscillator);

    if (device.find_setting("FWPSB") != nullptr) {
        units.add("watchdog", 0, "", "variant=two-prescalers");
    } else if (device.find_setting("WDTPOST|WDTPS") != nullptr && device.find_setting("WDTPRE|FWPSA") != nullptr) {
        units.add("watchdog", 0, "", "variant=postscaler");
    }
}

void add_timers(UnitFinder& units) {
    const std::string timer = "T#CON.TON T#CON.TCKPS T#CON.TGATE T#CON.TCS T#CON.TSIDL TMR# PR# .T#IF";
    units.add("timer", 1, timer + " T1CON.TSYNC", "variant=crystal");
    for (int even = 2; even < kMostUnits; even += 2) {
        if (units.add("timer", even, timer, "variant=pair") && units.has("T#CON.T32|T45", even)) {
            units.add("timer", even + 1, timer + " TMR#HLD", "variant=pair");
        }
    }
    units.add_all("oc", "OC#CON.OCM OC#CON.OCSIDL OC#R OC#RS .OC#IF", "variant=shared-timer");
    units.add_all("oc", "OC#CON1.OCM OC#CON1.OCTSEL OC#CON2.SYNCSEL OC#R OC#RS OC#TMR .OC#IF", "variant=own-timer");
    units.add_all("ic", "IC#CON.ICM IC#CON.ICI IC#CON.ICTMR IC#BUF .IC#IF", "variant=shared-timer");
    units.add_all("ic", "IC#CON1.ICM IC#CON1.ICI IC#CON2.SYNCSEL IC#BUF IC#TMR .IC#IF", "variant=own-timer");
}

void add_converters(UnitFinder& units, const Device& device) {
    const std::string numbered =
        "AD#CON1.SAMP AD#CON1.SSRC AD#CON2.SMPI AD#CON3.SAMC AD#CHS0|AD#CHS.CH0SA ADC#BUF0 .AD#IF";
    const std::string timers = units.has("AD1CON2.PVCFG")   ? "timer=3 timer_at_5=1"
                               : units.has("AD1CON1.AD12B") ? "timer=3 timer_at_4=5"
                                                            : "timer=3";
    std::string timing =
        device.family.starts_with("PIC24F") ? " rc_tad_ns=250" : " rc_tad_ns=250 least_sampling_tads=2";
    if ((device.family == "dsPIC33F" || device.family == "PIC24H") && units.has("ADC1BUF1")) {
        timing += " done_after_round=1";
    }
    units.add("adc", 1, numbered, timers + timing);
    units.add("adc", 2, numbered, "timer=5" + timing);
    if (device.family == "dsPIC30F") {
        units.add("adc", 1, "ADCON1.SAMP ADCON1.SSRC ADCON2.SMPI ADCON3.SAMC ADCHS.CH0SA ADCBUF0 .ADIF",
                  fmt::format("timer=3 rc_tad_ns=1500 steps_per_cycle=2 bits={}", units.has("ADCON2.CHPS") ? 10 : 12));
    }
}

void add_serial_units(UnitFinder& units, const Device& device) {
    units.add_all("uart", "U#MODE.UARTEN U#MODE.PDSEL U#STA.UTXEN U#STA.UTXBF U#TXREG U#RXREG U#BRG .U#TXIF .U#RXIF");
    units.add_all("spi", "SPI#STAT.SPIEN SPI#CON1|SPI#CON.PPRE SPI#BUF .SPI#IF", "variant=prescaled");
    units.add_all("spi", "SPI#CON1L.ENHBUF SPI#STATL.SPIRBE SPI#BUFL SPI#BRGL SPI#IMSKL .SPI#IF",
                  "variant=baud-generator");
    units.add_all("i2c", "I2C#CON.SEN I2C#STAT I2C#BRG .MI2C#IF", is_newer_family(device) ? "brg_offset=2" : "");
    if (!units.has("I2C1CON")) {
        units.add("i2c", 1, "I2CCON.SEN I2CSTAT I2CBRG .MI2CIF");
        units.add_all("i2c", "I2C#CONL.SEN I2C#STAT I2C#BRG .MI2C#IF",
                      units.has("SPI1CON1L") ? "brg_offset=2 brg_cycles=2" : "brg_offset=2");
    }
}

/// The output numbers of each generation of pin remapping.
std::string_view output_numbers(const std::string& generation) {
    if (generation == "enhanced") {
        return "U1TX=1 U1RTS=2 U2TX=3 U2RTS=4 SDO1=5 SCK1=6 SS1=7 SDO2=8 SCK2=9 SS2=10 OC1=16 OC2=17 OC3=18 OC4=19 "
               "OC5=20 "
               "OC6=21 OC7=22 OC8=23 U3TX=27 U4TX=29 SDO3=31 SCK3=32 SS3=33 SDO4=34 SCK4=35 SS4=36";
    }
    if (generation == "recent") {
        return "U1TX=3 U1RTS=4 U2TX=5 U2RTS=6 SDO1=7 SCK1=8 SS1=9 SDO2=10 SCK2=11 SS2=12 OC1=13 OC2=14 OC3=15 U3TX=19 "
               "U4TX=21 OC4=16 OC5=17 OC6=18 "
               "SDO3=23 SCK3=24 SS3=25";
    }
    return "U1TX=3 U1RTS=4 U2TX=5 U2RTS=6 SDO1=7 SCK1=8 SS1=9 SDO2=10 SCK2=11 SS2=12 OC1=18 OC2=19 OC3=20 OC4=21 "
           "OC5=22 "
           "OC6=23 OC7=24 OC8=25 U3TX=28 U4TX=30 SDO3=32 SCK3=33 SS3=34 OC9=35";
}

/// CHSEL's numbers differ from one data sheet to the next. These are the PIC24FJ256GA705's.
constexpr std::string_view kDmaTriggers =
    "variant=addresses SPI3RXIF=0x1D SPI3TXIF=0x1E SPI2RXIF=0x20 SPI2TXIF=0x21 SPI1RXIF=0x23 SPI1TXIF=0x24 U2TXIF=0x41 "
    "U2RXIF=0x42 U1TXIF=0x44 U1RXIF=0x45 AD1IF=0x51 T3IF=0x61 T2IF=0x62 T1IF=0x63";

void add_memory_units(UnitFinder& units, const Device& device) {
    const char* variant = device.family == "dsPIC30F"  ? "rows"
                          : device.family == "PIC24FK" ? "unknown"
                          : units.has("NVMADR")        ? "double-words"
                                                       : "pages";
    const bool has_small_pages = is_newer_family(device) &&
                                 (device.memory.flash().end <= 0x5800 || device.name.find("EV") != std::string::npos ||
                                  device.name.find("GS") != std::string::npos);
    units.add("nvm", 0, "NVMCON.WR NVMCON.WREN NVMCON.WRERR",
              fmt::format("variant={}{}", variant, has_small_pages ? " page_words=512" : ""));
    units.add_all("dma", "DMA#CON.CHEN DMA#REQ.IRQSEL DMA#STA|DMA#STAL DMA#PAD DMA#CNT .DMA#IF", "variant=peripheral",
                  0);
    if (units.has("OSCDIV")) {
        units.add_all("dma", "DMACON.DMAEN DMACH#.TRMODE DMAINT#.CHSEL DMASRC# DMADST# DMACNT# .DMA#IF", kDmaTriggers,
                      0);
    }
}

}  // namespace

void add_units(Device& device, const VendorHeader& header, const std::string& remapped_outputs) {
    UnitFinder units(device);
    add_clocks(units, device);
    if (!units.add("cn", 0, "PADCON.IOCON .IOCIF", "variant=edges") &&
        !units.add("cn", 0, "CNENB .CNIF", "variant=ports")) {
        units.add("cn", 0, "CNEN1 CNPU1 .CNIF", "variant=numbered");
    }
    add_timers(units);
    units.add_all("int", "INTCON2.INT#EP .INT#IF", "", 0);
    add_converters(units, device);
    add_serial_units(units, device);
    units.add("pmp", 0, "PMCON.PMPEN PMMODE.WAITM PMDIN1 PMAEN PMADDR", "variant=registers");
    units.add("pmp", 0, "PMCON1.PMPEN PMCON2 PMCON3.PTWREN PMCON4 PMCS1CF.SM PMCS1MD.DWAITM PMCS1BS PMDIN1",
              "variant=data-space");
    units.add("rtcc", 0, "RCFGCAL.RTCPTR RTCVAL ALRMVAL ALCFGRPT.AMASK", "variant=window");
    units.add("rtcc", 0, "RTCCON1L.WRLOCK RTCCON1H.AMASK RTCSTATL TIMEL DATEL ALMTIMEL", "variant=registers");
    add_memory_units(units, device);
    if (!header.remapped_outputs.empty()) {
        units.add("pps", 0, "RPINR0|RPINR18", header.remapped_outputs);
    } else if (remapped_outputs != "-") {
        units.add("pps", 0, "RPINR0|RPINR18", output_numbers(remapped_outputs));
    }
}

}  // namespace boardless::pack
