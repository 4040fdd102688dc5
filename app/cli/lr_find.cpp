#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/runs/train.h"

namespace pupil::cli {

Action lrFindCommand(CLI::App& app) {
    const auto flags = addDataFlags(app);
    const auto sweep = std::make_shared<RateSweep>();
    app.add_option("--start-lr", sweep->first, "The first rate to try")->capture_default_str();
    app.add_option("--end-lr", sweep->last, "The last rate to try")->capture_default_str();
    app.add_option("--steps", sweep->steps, "How many rates to try")->capture_default_str();

    return [flags, sweep, settings = addConfigFlags(app, Settings::Training)](Console& console) -> Report {
        Data data(*flags, Data::Use::Read, console);
        const TrainingConfig config = settings->config(data);
        const RateSearch search =
            findClassifierRate(data.loadFor(config), config, *sweep, console.job(), console.sink());
        const auto [minimum, steep, valley] = search.suggestions;
        return {.json = {{"lrs", search.rates},
                         {"losses", search.losses},
                         {"suggestions", {{"minimum", minimum}, {"steep", steep}, {"valley", valley}}}},
                .lines = {fill(tr("Suggested rates: valley %1, steepest %2, a tenth of the minimum %3."),
                               valley, steep, minimum)}};
    };
}

} // namespace pupil::cli
