#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/model_flags.h"
#include "core/device/doctor.h"
#include "core/task/scoring.h"
#include "core/vision/classifier.h"
#include "core/vision/review.h"

namespace pupil::cli {

Action decideCommand(CLI::App& app) {
    struct Flags {
        QStringList watched;
        std::optional<double> missShare;
        double unsureBelow = 0;
        QString out;
    };
    const auto model = addModelFlags(app, ModelUse::File);
    const auto data = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    auto* goal = app.add_option("--miss-at-most", flags->missShare,
                                "The share of the watched classes that may be missed, such as 0.01");
    addTexts(app, "--watch", flags->watched, "A class that must not be missed; repeat it for several")
        ->allow_extra_args(false)
        ->needs(goal);
    app.add_option("--unsure-below", flags->unsureBelow,
                   "The confidence below which the answer is unsure, such as 0.8");
    addText(app, "--out", flags->out, "Save the model with this decision; without it, only show the cost");
    addText(app, "--device", model->device, "Where the images are judged");
    return [model, data, flags](Console& console) {
        const Classifier plain =
            Classifier::open(model->path, deviceForInference(model->device, console.job()))
                .withPolicy({})
                .adjusted(model->answers.temperature, model->answers.threshold);
        Policy policy{.missShare = flags->missShare.value_or(0), .unsureBelow = flags->unsureBelow};
        policy.watched = flags->missShare ? plain.watchedAmong(flags->watched) : QList<int>();
        std::ignore = plain.withPolicy(policy); // before the long part
        Summary report{.lines = {tr("The model gives the likeliest class.")}};
        if (policy.isSet()) {
            DataSource source = console.open(*data);
            const Review review = heldOutReviewOf(plain, source);
            policy = withThreshold(policy, review.evaluation());
            report = decisionSummary(policy, review.evaluation());
        }
        report.json["model"] = orNull(flags->out);
        if (!flags->out.isEmpty()) {
            plain.withPolicy(policy).save(flags->out);
            report.lines << fill(tr("Wrote %1"), flags->out);
        }
        return report;
    };
}

} // namespace pupil::cli
