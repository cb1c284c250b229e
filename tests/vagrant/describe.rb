# Prints, as JSON, the machines that Vagrant would make here. The provider need not be running.
# Usage: describe.rb PROVIDER
require "json"
require "vagrant"
require "vagrant-libvirt"

provider = ARGV.fetch(0).to_sym
environment = Vagrant::Environment.new
machines = environment.machine_names.map do |name|
  vm = environment.vagrantfile.machine_config(name, provider, environment.boxes, nil, false)[:config].vm
  own = vm.get_provider_config(provider)
  modified = provider == :virtualbox ? own.customizations.to_h { |_, words| words.last(2) } : {}
  { name: name, box: vm.box,
    memory: Integer(modified["--memory"] || own.memory), cpus: Integer(modified["--cpus"] || own.cpus),
    address: vm.networks.find { |kind, _| kind == :private_network }.last[:ip],
    provisioners: vm.provisioners.map(&:name),
    shares: vm.synced_folders.reject { |_, folder| folder[:disabled] }
              .transform_values { |folder| { from: folder[:hostpath], type: folder[:type] } } }
end
puts JSON.generate(machines)
