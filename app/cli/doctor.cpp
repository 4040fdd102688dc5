#include "app/cli/command.h"
#include "core/device/drivers.h"
#include "core/device/findings.h"
#include "core/jobs/child.h"
#include "core/selftest/self_test.h"

namespace pupil::cli {

Action doctorCommand(CLI::App& app) {
    const CLI::Option* again = app.add_flag("--again", "Check anew, and forget earlier results and crashes");
    return [again](Console& console) -> Summary {
        const DeviceReport report =
            checkDevices(again->count() > 0 ? Checking::Again : Checking::UnlessKnown, console.job());
        return {.json = toJson(report), .lines = {reportText(report)}};
    };
}

Action probeCommand(CLI::App& app) {
    const auto device = std::make_shared<QString>();
    const auto precision = std::make_shared<QString>();
    addText(app, "DEVICE", *device, "A kind of device to list, or with a precision a device to check")
        ->required();
    addText(app, "PRECISION", *precision, "");
    return [device, precision](Console& /*console*/) -> Summary {
        if (precision->isEmpty()) {
            QJsonArray devices;
            for (const Device& found : devicesOfKind(chooseDevice(*device, deviceKinds()))) {
                devices << toJson(found);
            }
            return {.json = {{"devices", devices}}};
        }
        for (const auto& family : familyChoices) {
            answerParent(
                toJson(check(*device, family.value, valueOf(precisionChoices, *precision, tr("precision")))));
        }
        return {};
    };
}

} // namespace pupil::cli
