#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/export/output_kind.h"
#include "core/insight/probe.h"

namespace pupil::cli {

Action explainCommand(CLI::App& app) {
    struct Flags {
        QString picture;
        QString out;
        QString className;
    };
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto flags = std::make_shared<Flags>();
    addText(app, "IMAGE", flags->picture, "A picture")->required();
    addText(app, "--out", flags->out, "The picture to write, such as heat.png")->required();
    addText(app, "--class", flags->className, "The class to explain; by default the likeliest");

    return [model, flags](Console& console) {
        const Classifier classifier = model->open(console.job());
        const QStringList& classes = classifier.card().classes;
        const auto label = static_cast<int>(classes.indexOf(flags->className));
        if (label < 0 && !flags->className.isEmpty()) {
            throw Error(fill(tr("The model has no class \"%1\"."), flags->className),
                        fill(tr("Choose from %1."), quotedList(classes)));
        }
        const Probe probe(classifier, flags->picture);
        Reply reply =
            probe.ask({.label = label < 0 ? std::nullopt : std::optional(label), .looks = model->looks});
        probe.saveWithHeat(reply, flags->out);
        markImage(flags->out, OutputKind::HeatMap);
        reply.prediction.path = flags->picture;
        Report report = predictionReport(reply.prediction, classes);
        report.json["class"] = classes[reply.label];
        report.json["out"] = flags->out;
        return report;
    };
}

} // namespace pupil::cli
