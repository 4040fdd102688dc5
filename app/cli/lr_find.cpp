#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/setting_flags.h"
#include "core/runs/train.h"

namespace pupil::cli {

Action lrFindCommand(CLI::App& app) {
    const auto data = addDataFlags(app);
    addTableFlags(app, data->table);
    const auto request = addTrainingFlags(app);
    const auto sweep = std::make_shared<RateSweep>();
    app.add_option("--start-lr", sweep->first, "The first rate to try")->capture_default_str();
    app.add_option("--end-lr", sweep->last, "The last rate to try")->capture_default_str();
    app.add_option("--steps", sweep->steps, "How many rates to try")->capture_default_str();

    return [data, request, sweep](Console& console) -> Summary {
        DataSource source = console.open(*data);
        const TrainingInput input = inputFor(source, *request);
        const RateSearch search =
            searchForRate(input.data, input.settings, *sweep, console.job(), console.sink());
        const auto [minimum, steep, valley] = search.suggestions;
        return {
            .json = {{"lrs", arrayOf(search.rates)},
                     {"losses", arrayOf(search.losses)},
                     {"held_out", search.isHeldOut},
                     {"suggestions",
                      QJsonObject{{"minimum", minimum}, {"steep", steep}, {"valley", valley}}}},
            .lines = {fill(search.isHeldOut
                               ? tr("Suggested rate: %1, within a range from %3 (gentle) to %2 (strong).")
                               : tr("Suggested rates: valley %1, steepest %2, a tenth of the minimum %3."),
                           valley, steep, minimum)}};
    };
}

} // namespace pupil::cli
