#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/dataset/readiness.h"
#include "core/training/recipe.h"

namespace pupil::cli {

Action summaryCommand(CLI::App& app) {
    const auto classes = std::make_shared<int>(Architecture().outputs);
    app.add_option("--classes", *classes, "The number of classes")
        ->check(CLI::Range(2, classLimit))
        ->capture_default_str();

    return [classes, settings = addConfigFlags(app, Settings::Model)](Console& /*console*/) -> Report {
        const TrainingConfig config = settings->config();
        const auto row = [](const auto&... cells) {
            return (toText(cells).leftJustified(18) + ...).trimmed();
        };
        QStringList lines{
            row(tr("stage"), tr("output"), tr("rate group"), tr("parameters"), tr("trained if frozen"))};
        Json stages = Json::array();
        for (const StageSummary& stage :
             summarise({.backbone = backboneOf(config).key,
                        .head = makeRecipe(config, {}).head,
                        .outputs = *classes,
                        .reading = config.reading()},
                       config.size.value_or(Framing().size), config.height.value_or(0))) {
            lines << row(stage.name, stage.output, stage.group + 1, stage.parameters,
                         stage.trainedWhenFrozen);
            stages.push_back({{"name", stage.name},
                              {"output", stage.output},
                              {"group", stage.group + 1},
                              {"parameters", stage.parameters},
                              {"trained_when_frozen", stage.trainedWhenFrozen}});
        }
        return {.json = {{"stages", stages}}, .lines = lines};
    };
}

} // namespace pupil::cli
