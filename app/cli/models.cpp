#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/runs/pace.h"

namespace pupil::cli {

Action modelsCommand(CLI::App& app) {
    const auto config = std::make_shared<TrainingConfig>();
    const CLI::Option* timing =
        app.add_flag("--speed", "Also time each one here, once, on pictures of 224 x 224");
    addText(app, "--device", config->device, "The device to time them on");

    return [config, timing](Console& console) {
        Report report{.json = {{"models", Json::array()}}};
        for (const Backbone& backbone : backbones()) {
            Json json{{"key", backbone.key},
                      {"title", backbone.title},
                      {"parameters", backbone.parameters},
                      {"licence", backbone.licence},
                      {"repository", backbone.weights.repository},
                      {"images_per_second", Json()}};
            QString& line =
                report.lines.emplace_back(fill("%1%2%3", QString(backbone.key).leftJustified(20),
                                               sizeText(backbone).leftJustified(32), backbone.licence));
            if (timing->count() > 0) {
                const double speed = speedOf(backbone, *config, console.job());
                json["images_per_second"] = speed;
                line += fill(tr("  %1 pictures/s"), speed);
            }
            report.json["models"].push_back(json);
        }
        return report;
    };
}

} // namespace pupil::cli
