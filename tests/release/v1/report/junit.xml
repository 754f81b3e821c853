<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="warpkit" tests="3" skipped="0" failures="3" errors="0">
    <testsuite name="warp" tests="2" skipped="0" errors="0" failures="2">
        <testcase name="time_0.png" classname="warp">
            <failure message="differing_pixels is 3069, limit 0 (exact); max_abs_error is 126">differing_pixels is 3069, limit 0 (exact); max_abs_error is 126
Note: the data did not change since the golden was accepted
Note: the parameter time changed from 1 to 0
Next: warpkit accept -c warpkit.toml --from report</failure>
        </testcase>
        <testcase name="time_1.png" classname="warp">
            <failure message="there is no expected frame for it">there is no expected frame for it
Note: the data did not change since the golden was accepted
Note: the parameter time changed from 1 to 0
Next: warpkit accept -c warpkit.toml --from report</failure>
        </testcase>
    </testsuite>
    <testsuite name="cues" tests="1" skipped="0" errors="0" failures="1">
        <testcase name="timeline.json" classname="cues">
            <failure message="there is no expected frame for it">there is no expected frame for it
Next: warpkit accept -c warpkit.toml --from report</failure>
        </testcase>
    </testsuite>
</testsuites>
