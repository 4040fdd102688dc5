#include "app/cli/command.h"
#include "app/cli/model_flags.h"
#include "core/output/output_kind.h"
#include "core/task/scoring.h"
#include "core/vision/explainer.h"

namespace pupil::cli {

Action explainCommand(CLI::App& app) {
    struct Flags {
        QString image;
        QString out;
        QString className;
    };
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto flags = std::make_shared<Flags>();
    addText(app, "IMAGE", flags->image, "An image")->required();
    addText(app, "--out", flags->out, "The image to write, such as heat.png")->required();
    addText(app, "--class", flags->className, "The class to explain; by default the likeliest");

    return [model, flags](Console& console) {
        const Classifier classifier = model->openClassifier(console.job());
        const QStringList& classes = classifier.card().classes;
        Question question{.looks = classifier.looks()};
        if (!flags->className.isEmpty()) {
            question.label = classifier.watchedAmong({flags->className}).first();
        }
        const Explainer explainer(classifier, flags->image);
        Reply reply = explainer.ask(question);
        explainer.saveWithHeat(reply, flags->out);
        markImage(flags->out, OutputKind::HeatMap);
        reply.prediction.path = flags->image;
        Summary report = summaryOf(reply.prediction, classes);
        report.json["class"] = classes[reply.label];
        report.json["out"] = flags->out;
        return report;
    };
}

} // namespace pupil::cli
