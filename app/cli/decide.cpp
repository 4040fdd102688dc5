#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/device/doctor.h"

namespace pupil::cli {
namespace {

QList<int> watchedAmong(const QStringList& names, const ModelCard& card) {
    QList<int> watched = names.isEmpty() && card.normal ? QList{1} : QList<int>();
    for (const QString& name : QSet(names.begin(), names.end())) {
        if (watched.emplace_back(card.classes.indexOf(name)) < 0) {
            throw Error(fill(tr("The model has no class \"%1\"."), name),
                        fill(tr("Choose from %1."), quotedList(card.classes)));
        }
    }
    if (watched.isEmpty()) {
        throw Error(tr("It is not clear which classes must not be missed."),
                    fill(tr("Give --watch one or more of %1."), quotedList(card.classes)));
    }
    std::ranges::sort(watched);
    return watched;
}

} // namespace

Action decideCommand(CLI::App& app) {
    struct Flags {
        std::vector<std::string> watched;
        std::optional<double> missShare;
        double unsureBelow = 0;
        QString out;
    };
    const auto model = addModelFlags(app, ModelUse::File);
    const auto data = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    auto* goal = app.add_option("--miss-at-most", flags->missShare,
                                "The share of the watched classes that may be missed, such as 0.01");
    app.add_option("--watch", flags->watched, "A class that must not be missed; repeat it for several")
        ->allow_extra_args(false)
        ->needs(goal);
    app.add_option("--unsure-below", flags->unsureBelow,
                   "The confidence below which the answer is unsure, such as 0.8");
    addText(app, "--out", flags->out, "Save the model with this decision; without it, only show the cost");
    addText(app, "--device", model->device, "Where the pictures are judged");
    return [model, data, flags](Console& console) {
        const Classifier plain =
            Classifier::open(model->path, deviceForInference(model->device, console.job()))
                .withPolicy({})
                .adjusted(model->temperature, model->threshold);
        Policy policy{.missShare = flags->missShare.value_or(0), .unsureBelow = flags->unsureBelow};
        policy.watched =
            flags->missShare ? watchedAmong(toTexts(flags->watched), plain.card()) : QList<int>();
        std::ignore = plain.withPolicy(policy); // before the long part
        Report report{.lines = {tr("The model gives the likeliest class.")}};
        if (policy.isSet()) {
            const Review review = reviewData(plain, *data, HeldOut(), Looks::One, console).review;
            policy = withThreshold(policy, review.evaluation());
            report = decisionReport(policy, review.evaluation());
        }
        report.json["model"] = flags->out.isEmpty() ? Json() : Json(flags->out);
        if (!flags->out.isEmpty()) {
            plain.withPolicy(policy).save(flags->out);
            report.lines << fill(tr("Wrote %1"), flags->out);
        }
        return report;
    };
}

} // namespace pupil::cli
