#include "app/cli/command.h"
#include "app/cli/subject_flags.h"
#include "core/runs/train.h"

namespace pupil::cli {

Action lrFindCommand(CLI::App& app) {
    const SubjectFlags flags(app);
    const auto sweep = std::make_shared<RateSweep>();
    app.add_option("--start-lr", sweep->first, "The first rate to try")->capture_default_str();
    app.add_option("--end-lr", sweep->last, "The last rate to try")->capture_default_str();
    app.add_option("--steps", sweep->steps, "How many rates to try")->capture_default_str();

    return [flags, sweep](Console& console) -> Report {
        const SubjectFlags::Chosen chosen = flags.choose(Data::Use::Read, console);
        const RateSearch search =
            searchForRate(chosen.subject, chosen.config, *sweep, console.job(), console.sink());
        const auto [minimum, steep, valley] = search.suggestions;
        return {
            .json = {{"lrs", search.rates},
                     {"losses", search.losses},
                     {"held_out", search.isHeldOut},
                     {"suggestions", {{"minimum", minimum}, {"steep", steep}, {"valley", valley}}}},
            .lines = {fill(search.isHeldOut
                               ? tr("Suggested rate: %1, within a range from %3 (gentle) to %2 (strong).")
                               : tr("Suggested rates: valley %1, steepest %2, a tenth of the minimum %3."),
                           valley, steep, minimum)}};
    };
}

} // namespace pupil::cli
