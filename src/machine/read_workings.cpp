#include <algorithm>

#include "machine/read.h"

namespace gemello {

void read_share(Section& section, std::string_view key, double& share) {
    section.real(key, share);
    if (share > 1) throw section.error(key, "must be a share from 0 to 1, such as 0.25");
}

void read_contention(Section section, Machine& machine) {
    Contention& contention = machine.contention;
    section.flag("enabled", contention.enabled);
    read_share(section, "communication", contention.communication);
    read_share(section, "io", contention.io);
    section.choice("pattern", contention.pattern, pattern_names);
    section.count("message_bytes", contention.message_bytes);
    section.real("io_gb_s", contention.io_gb_s);
    section.name("area", contention.area);
    section.finish();
    if (!section.has("io")) contention.io = std::min(contention.io, 1 - contention.communication);
    if (!section.has("communication")) contention.communication = std::min(contention.communication, 1 - contention.io);
    if (contention.communication + contention.io > 1 + 1e-9)
        throw section.conflict("communication", "io",
                               "communication and io are together more than all of a job's time");
    std::vector<std::string> areas;
    areas.reserve(machine.areas.size());
    for (const Area& area : machine.areas) areas.push_back(area.variable);
    if (section.has("area") && std::ranges::count(areas, contention.area) == 0)
        throw section.error("area", unknown("area", contention.area, areas));
}

void read_measurements(const Section& measurements, Machine& machine) {
    for (Section& section : measurements.entries("measurement")) {
        Measurement& each = machine.measurements.emplace_back(Measurement{.name = section.name()});
        section.name("model", each.model);
        for (const auto& [key, member] : {std::pair("nodes", &Measurement::nodes),
                                          {"gpus", &Measurement::gpus},
                                          {"bytes", &Measurement::bytes},
                                          {"distance", &Measurement::distance}}) {
            std::int64_t number = 0;
            section.count(key, number);
            if (section.has(key)) each.*member = number;
        }
        section.flag("read", each.read);
        section.real("value", each.value, 1e24);
        section.flag("fitted", each.fitted);
        section.name("node_type", each.node_type);
        section.flag("cpu", each.on_cpus);
        section.name("precision", each.precision);
        section.name("application", each.application);
        section.choice("quantity", each.quantity, quantity_names);
        section.text("note", each.note);
        section.finish({"model", "value"});
        if (each.value == 0) throw section.error("value", "must be more than 0");
        if (const auto& source = section.value().find("value")->source) {
            each.work = source->work;
            each.where = source->where;
        }
    }
}

}  // namespace gemello
