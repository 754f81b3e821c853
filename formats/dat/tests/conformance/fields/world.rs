//! The Region and its Scenes.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{frame, ids, list};

pub(super) fn region(region: &Region) -> Value {
    json!({
        "Id": region.id.0,
        "RegionNumber": region.number,
        "Version": region.version,
        "RegionName": region.name,
        "LandDefs": land(&region.grid, &region.heights),
        "GameTime": calendar(&region.calendar),
        "PartsMask": region.parts,
        "SkyInfo": region.sky.as_ref().map(sky),
        "SoundInfo": { "STBDesc": region.sound_sets.as_ref().map(|sets| list(sets, sound_set)) },
        "SceneInfo": { "SceneTypes": region.scene_types.as_ref().map(|all| list(all, scene_type)) },
        "TerrainInfo": {
            "TerrainTypes": list(&region.terrain_types, terrain_type),
            // Only a land surface of kind 0 decodes.
            "LandSurfaces": { "Type": 0, "TexMerge": land_surface(&region.land_surface) },
        },
        "RegionMisc": region.extras.as_ref().map(extras),
    })
}

fn land(grid: &LandGrid, heights: &[f32]) -> Value {
    json!({
        "NumBlockLength": grid.blocks[0],
        "NumBlockWidth": grid.blocks[1],
        "SquareLength": grid.cell_size,
        "LBlockLength": grid.cells_per_block,
        "VertexPerCell": grid.vertices_per_cell,
        "MaxObjHeight": grid.tallest_object,
        "SkyHeight": grid.sky_height,
        "RoadWidth": grid.road_width,
        "LandHeightTable": heights,
    })
}

fn calendar(calendar: &Calendar) -> Value {
    json!({
        "ZeroTimeOfYear": calendar.clock_offset,
        "ZeroYear": calendar.first_year,
        "DayLength": calendar.seconds_per_day,
        "DaysPerYear": calendar.days_per_year,
        "YearSpec": calendar.year_suffix,
        "TimesOfDay": list(&calendar.times_of_day, time_of_day),
        "DaysOfWeek": calendar.week_days,
        "Seasons": list(&calendar.seasons, season),
    })
}

fn time_of_day(time: &CalendarTime) -> Value {
    json!({
        "Start": time.start,
        "IsNight": time.night != 0,
        "Name": time.name,
    })
}

fn season(season: &CalendarSeason) -> Value {
    json!({
        "Start": season.first_day,
        "Name": season.name,
    })
}

fn sky(sky: &Sky) -> Value {
    json!({
        "TickSize": sky.update_seconds,
        "LightTickSize": sky.light_update_seconds,
        "DayGroups": list(&sky.days, day),
    })
}

fn day(day: &SkyDay) -> Value {
    json!({
        "ChanceOfOccur": day.chance,
        "DayName": day.name,
        "SkyObjects": list(&day.objects, sky_object),
        "SkyTime": list(&day.keys, sky_key),
    })
}

fn sky_object(object: &SkyObject) -> Value {
    json!({
        "BeginTime": object.begin_time,
        "EndTime": object.end_time,
        "BeginAngle": object.begin_angle,
        "EndAngle": object.end_angle,
        "TexVelocityX": object.uv_speed[0],
        "TexVelocityY": object.uv_speed[1],
        "DefaultGfxObjectId": object.model.0,
        "DefaultPesObjectId": object.script.0,
        "Properties": object.properties,
    })
}

fn sky_key(key: &SkyKey) -> Value {
    json!({
        "Begin": key.begin,
        "DirBright": key.sun_brightness,
        "DirHeading": key.sun_heading,
        "DirPitch": key.sun_pitch,
        "DirColor": key.sun_color.0,
        "AmbBright": key.ambient_level,
        "AmbColor": key.ambient_color.0,
        "MinWorldFog": key.fog_near,
        "MaxWorldFog": key.fog_far,
        "WorldFogColor": key.fog_color.0,
        "WorldFog": key.fog,
        "SkyObjReplace": list(&key.overrides, sky_override),
    })
}

fn sky_override(change: &SkyOverride) -> Value {
    json!({
        "ObjectIndex": change.object,
        "GfxObjId": change.model.0,
        "Rotate": change.heading,
        "Transparent": change.transparency,
        "Luminosity": change.luminosity,
        "MaxBright": change.brightness,
    })
}

fn sound_set(set: &AmbientSoundSet) -> Value {
    json!({
        "STBId": set.sound_table.0,
        "AmbientSounds": list(&set.sounds, sound),
    })
}

fn sound(sound: &AmbientSound) -> Value {
    json!({
        "SType": sound.sound_type,
        "Volume": sound.volume,
        "BaseChance": sound.chance,
        "MinRate": sound.least_seconds,
        "MaxRate": sound.most_seconds,
    })
}

fn scene_type(choice: &SceneType) -> Value {
    json!({
        "StbIndex": choice.sound_set as u32,
        "Scenes": ids(&choice.scenes),
    })
}

fn terrain_type(terrain: &TerrainType) -> Value {
    json!({
        "TerrainName": terrain.name,
        "TerrainColor": terrain.map_color.0,
        "SceneTypes": list(&terrain.scene_types, |&index| json!(index as u32)),
    })
}

fn land_surface(surface: &LandSurface) -> Value {
    json!({
        "BaseTexSize": surface.tile_size,
        "CornerTerrainMaps": masks(&surface.corner_masks, "TCode"),
        "SideTerrainMaps": masks(&surface.side_masks, "TCode"),
        "RoadMaps": masks(&surface.road_masks, "RCode"),
        "TerrainDesc": list(&surface.textures, |ground| json!({ "TerrainType": ground.terrain_type, "TerrainTex": texture(ground) })),
    })
}

fn masks(masks: &[TerrainMask], code_name: &str) -> Value {
    list(masks, |mask| json!({ code_name: mask.code, "TextureId": mask.texture.0 }))
}

fn texture(ground: &TerrainTexture) -> Value {
    json!({
        "TextureId": ground.texture.0,
        "TexTiling": ground.tiling,
        "MaxVertBright": ground.brightness[0],
        "MinVertBright": ground.brightness[1],
        "MaxVertSaturate": ground.saturation[0],
        "MinVertSaturate": ground.saturation[1],
        "MaxVertHue": ground.hue[0],
        "MinVertHue": ground.hue[1],
        "DetailTexTiling": ground.detail_tiling,
        "DetailTextureId": ground.detail_texture.0,
    })
}

fn extras(extras: &RegionExtras) -> Value {
    json!({
        "Version": extras.version,
        "GameMapID": extras.world_map.0,
        "AutotestMapId": extras.test_map.0,
        "AutotestMapSize": extras.test_map_size,
        "ClearCellId": extras.cell_placeholder.0,
        "ClearMonsterId": extras.creature_placeholder.0,
    })
}

pub(super) fn scenery(scenery: &Scenery) -> Value {
    json!({
        "Id": scenery.id.0,
        "Objects": list(&scenery.objects, scenery_object),
    })
}

fn scenery_object(object: &SceneryObject) -> Value {
    json!({
        "ObjectId": object.model.0,
        "BaseLoc": frame(&object.frame),
        "Frequency": object.frequency,
        "DisplaceX": object.displacement[0],
        "DisplaceY": object.displacement[1],
        "MinScale": object.scale[0],
        "MaxScale": object.scale[1],
        "MaxRotation": object.most_rotation,
        "MinSlope": object.normal_z[0],
        "MaxSlope": object.normal_z[1],
        "Align": object.align,
        "Orient": object.orient,
        "WeenieObj": object.server_object,
    })
}
