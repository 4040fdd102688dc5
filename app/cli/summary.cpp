#include "app/cli/command.h"
#include "app/cli/setting_flags.h"
#include "core/dataset/readiness.h"
#include "core/vision/image_settings.h"
#include "core/vision/vision_task.h"

namespace pupil::cli {

Action summaryCommand(CLI::App& app) {
    const auto classes = std::make_shared<int>(Architecture().outputs);
    app.add_option("--classes", *classes, "The number of classes")
        ->check(CLI::Range(2, classLimit))
        ->capture_default_str();

    const auto request = addSettingFlags(app, {"size", "height", "tile", "model", "head"});
    return [classes, request](Console& /*console*/) -> Summary {
        const Settings settings = request->over();
        const VisionTask* task = visionTaskOf(settings);
        if (task == nullptr) {
            throw Error(fill(tr("A model for %1 has no backbone whose stages could be listed."),
                             settings.definition().title()),
                        tr("Leave out --config."), Error::Kind::Unsupported);
        }
        const auto input = settings.part<ImageSettings>();
        const auto row = [](const auto&... cells) {
            return (toText(cells).leftJustified(18) + ...).trimmed();
        };
        QStringList lines{
            row(tr("stage"), tr("output"), tr("rate group"), tr("parameters"), tr("trained if frozen"))};
        QJsonArray stages;
        for (const StageSummary& stage :
             summarise(task->architecture(settings, *classes), input.size.value_or(Framing().size),
                       input.height.value_or(0))) {
            lines << row(stage.name, stage.output, stage.group + 1, stage.parameters,
                         stage.trainedWhenFrozen);
            stages << QJsonObject{{"name", stage.name},
                                  {"output", stage.output},
                                  {"group", stage.group + 1},
                                  {"parameters", stage.parameters},
                                  {"trained_when_frozen", stage.trainedWhenFrozen}};
        }
        return {.json = {{"stages", stages}}, .lines = lines};
    };
}

} // namespace pupil::cli
