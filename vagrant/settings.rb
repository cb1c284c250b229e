# Reads cluster.yml. `vagrant validate` passes a bad count or address, so they are refused here.
require "ipaddr"
require "yaml"

class ClusterSettings
  DEFAULTS = { "nodes" => 2, "memory" => 2048, "cpus" => 2, "network" => "192.168.56",
               "box" => nil, "workspace" => nil }.freeze

  attr_reader :nodes, :memory, :cpus, :network, :box, :workspace

  def initialize(path)
    @path = path
    @values = DEFAULTS.merge(read.compact)
    @nodes = number("nodes", 2..16)
    @memory = number("memory", 768..1_048_576)
    @cpus = number("cpus", 1..256)
    @network = private_network
    @box = @values["box"]&.to_s
    @workspace = folder
  end

  def address(node)
    "#{network}.#{10 + node}"
  end

  private

  def refuse(why)
    abort "#{@path}: #{why}"
  end

  def read
    values = YAML.safe_load(File.read(@path, mode: "r:bom|utf-8")) || {}
    refuse "each line should be like \"nodes: 2\"" unless values.is_a?(Hash)
    unknown = values.keys - DEFAULTS.keys
    refuse "there is no setting #{unknown.first.inspect}; choose from #{DEFAULTS.keys.join(', ')}" if unknown.any?
    values
  rescue Psych::Exception, SystemCallError, ArgumentError => e
    refuse e.message
  end

  def number(name, range)
    value = @values[name]
    return value if value.is_a?(Integer) && range.cover?(value)

    refuse "#{name} must be a whole number from #{range.first} to #{range.last}, not #{value.inspect}"
  end

  def private_network
    value = @values["network"].to_s
    return value if value.match?(/\A\d+\.\d+\.\d+\z/) && IPAddr.new("#{value}.0").private?

    raise IPAddr::InvalidAddressError
  rescue IPAddr::InvalidAddressError
    refuse "network must be the first three numbers of a private address, as 192.168.56, not #{value.inspect}"
  end

  def folder
    return if @values["workspace"].nil?

    path = File.expand_path(@values["workspace"].to_s, File.dirname(@path))
    File.directory?(path) ? path : refuse("the workspace #{path} is no folder")
  end
end
