#include "app/cli/command.h"
#include "core/vision/throughput.h"

namespace pupil::cli {

Action modelsCommand(CLI::App& app) {
    const auto device = std::make_shared<QString>("auto");
    const CLI::Option* timing =
        app.add_flag("--speed", "Also time each one here, once, on images of 224 x 224");
    addText(app, "--device", *device, "The device to time them on");

    return [device, timing](Console& console) {
        QJsonArray models;
        QStringList lines;
        for (const Backbone& backbone : backbones()) {
            QJsonObject json{{"key", backbone.key},
                             {"title", backbone.title},
                             {"parameters", backbone.parameters},
                             {"licence", backbone.licence},
                             {"repository", backbone.weights.repository},
                             {"images_per_second", QJsonValue()}};
            QString& line = lines.emplace_back(fill("%1%2%3", QString(backbone.key).leftJustified(20),
                                                    sizeText(backbone).leftJustified(32), backbone.licence));
            if (timing->count() > 0) {
                const double speed = speedOf(backbone, *device, console.job());
                json["images_per_second"] = speed;
                line += fill(tr("  %1 images/s"), speed);
            }
            models << json;
        }
        return Summary{.json = {{"models", models}}, .lines = lines};
    };
}

} // namespace pupil::cli
